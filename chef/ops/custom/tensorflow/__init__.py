"""The Flex ops that chef has under another name."""
