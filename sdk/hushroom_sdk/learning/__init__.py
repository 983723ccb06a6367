"""Make a bot of a policy that was trained in `hushroom.environment`. See docs/learning.md."""

from hushroom_sdk.learning.bot import PolicyBot
from hushroom_sdk.learning.encoding import Observation

__all__ = ["Observation", "PolicyBot"]
