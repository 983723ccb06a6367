"""Python values between a simulator and its isolated players. This is not part of the protocol."""
