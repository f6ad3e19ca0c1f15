import asyncio
import sys

import psutil
import pytest

from assistant.mcp.client import McpTools
from assistant.tools import Risk, ToolSet
from assistant.tools.calculator import calculate
from tests.support import mcp_weather
from tests.support.tools import User, run

WEATHER = {"command": sys.executable, "args": [mcp_weather.__file__]}


def python(code, **settings):
    return {"command": sys.executable, "args": ["-c", code], **settings}


@pytest.fixture(scope="module")
def weather():
    settings = {**WEATHER, "env": {"SCALE": "C"}, "trusted": ["hang"], "start_timeout": 120}
    tools = ToolSet([calculate, McpTools("weather", settings)])
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENAI_API_KEY", "not-for-servers")
        assert asyncio.run(tools.start()) == []
    yield tools
    tools.close()


def test_a_servers_tools_ask_first_whatever_it_says_of_them(weather):
    assert run(weather, "weather_get_forecast", city="Oslo").is_error
    user = User()
    result = run(weather, "weather_get_forecast", user, city="Oslo")
    assert result.text == "Oslo: 14 degrees C, key None"
    run(weather, "weather_pid", user)
    assert [request.risk for request in user.asked] == [Risk.WRITE, Risk.DESTROY]
    assert "Oslo" in user.asked[0].diff


def test_errors_come_back_as_results(weather):
    user = User()
    assert "'city' is a required" in run(weather, "weather_get_forecast", user).text
    assert user.asked == []
    result = run(weather, "weather_get_forecast", user, city="Atlantis")
    assert result.is_error
    assert "No station there." in result.text


def test_a_call_that_hangs_costs_only_itself(weather):
    next(tool for tool in weather if tool.name == "weather_hang").timeout = 0.2
    assert "did not finish" in run(weather, "weather_hang").text
    assert not run(weather, "weather_get_forecast", User(), city="Oslo").is_error


def test_a_server_that_dies_is_started_again_and_ended_at_the_close():
    tools = McpTools("weather", {**WEATHER, "trusted": True, "start_timeout": 120})
    asyncio.run(tools.start())
    assert "The MCP server weather failed" in run(tools, "weather_crash").text
    assert asyncio.run(tools.start()) == [
        "The MCP server weather had stopped, and is started again."
    ]
    pid = int(run(tools, "weather_pid").text)
    tools.close()
    assert not psutil.pid_exists(pid)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"command": "no-such-program-anywhere"}, "no-such-program-anywhere"),
        (python("raise SystemExit('Set WEATHER_KEY first')"), "Set WEATHER_KEY first"),
        (python("import sys; print('hello'); sys.stdin.read()", start_timeout=0.5), "within 0.5 s"),
        ({}, "either command or url"),
        ({**WEATHER, "trusted": "no"}, "mcp_servers.broken.trusted"),
        ({**WEATHER, "argz": []}, "mcp_servers.broken.argz"),
    ],
)
def test_a_server_that_does_not_start_is_reported_once(settings, cause, capfd):
    tools = ToolSet([McpTools("broken", settings), calculate])
    [notice] = asyncio.run(tools.start())
    assert "The MCP server broken did not start" in notice
    assert cause in notice
    assert asyncio.run(tools.start()) == []
    assert run(tools, "calculate", expression="1 + 1").text == "2"
    tools.close()
    assert capfd.readouterr() == ("", "")
