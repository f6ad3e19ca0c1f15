from tests.servers.fixtures import chat_server, server, start_server

__all__ = ["chat_server", "server", "start_server"]
