"""Pictures, checked as the services check them: by their SDKs' types, and then by their bytes."""

import base64
import io
import re
from typing import Required, get_origin, get_type_hints

from PIL import Image

from tests.support.servers.script import require

MEDIA_TYPES = ("image/jpeg", "image/png", "image/gif", "image/webp")
MOST_BASE64 = 5 * 2**20
LONGEST_SIDE = 2000


def require_shape(block, sdk_type):
    hints = get_type_hints(sdk_type, include_extras=True)
    needed = {name for name, hint in hints.items() if get_origin(hint) is Required}
    require(needed <= block.keys() <= hints.keys(), f"Not a {sdk_type.__name__}: {sorted(block)}")


def decoded(data, media_type=None):
    require(len(data) <= MOST_BASE64, "The image exceeds 5 MB")
    image = Image.open(io.BytesIO(base64.b64decode(data, validate=True)))
    image.load()
    require(Image.MIME[image.format] in MEDIA_TYPES, "The image's format is not supported")
    require(media_type in (None, Image.MIME[image.format]), "The image is not of its media type")
    require(max(image.size) <= LONGEST_SIDE, "The image is too large for a many-image request")
    return image


def _from_url(url):
    match = re.fullmatch(r"data:([\w/]+);base64,(.+)", url)
    require(match, "Not a data URL")
    return decoded(match[2], match[1])


def read_blocks(content, text_type, read_picture):
    """The text and the pictures of a string or of a list of blocks."""
    if not isinstance(content, list):
        return content, []
    texts = [block["text"] for block in content if block["type"] == text_type]
    require(all(text.strip() for text in texts), "Text must not be empty")
    return "".join(texts), [read_picture(each) for each in content if each["type"] != text_type]


def anthropic_picture(block):
    from anthropic.types import Base64ImageSourceParam, ImageBlockParam

    require((block["type"], block["source"]["type"]) == ("image", "base64"), "Unknown block")
    require_shape(block, ImageBlockParam)
    require_shape(block["source"], Base64ImageSourceParam)
    return decoded(block["source"]["data"], block["source"]["media_type"])


def responses_picture(block):
    from openai.types.responses import ResponseInputImageContentParam

    require(block["type"] == "input_image", "Unknown block")
    require_shape(block, ResponseInputImageContentParam)
    return _from_url(block["image_url"])


def chat_picture(block):
    from openai.types.chat import chat_completion_content_part_image_param as types

    require(block["type"] == "image_url", "Unknown block")
    require_shape(block, types.ChatCompletionContentPartImageParam)
    require_shape(block["image_url"], types.ImageURL)
    return _from_url(block["image_url"]["url"])
