"""E-mail with its attachments: single messages, mailboxes and Outlook items."""
