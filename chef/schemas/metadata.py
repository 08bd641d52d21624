"""The parts of TFLITE_METADATA that chef shows. Upstream: tflite-support's metadata_schema.fbs."""

from chef.schemas.schema import Schema

NAME = "TFLITE_METADATA"
IDENTIFIER = b"M001"

SCHEMA = Schema(
    tables={
        "ModelMetadata": {
            "name": (0, "string", ""),
            "description": (1, "string", ""),
            "version": (2, "string", ""),
            "subgraph_metadata": (3, "[SubGraphMetadata]", ()),
            "author": (4, "string", ""),
            "license": (5, "string", ""),
            "associated_files": (6, "[AssociatedFile]", ()),
        },
        "SubGraphMetadata": {
            "input_tensor_metadata": (2, "[TensorMetadata]", ()),
            "output_tensor_metadata": (3, "[TensorMetadata]", ()),
            "associated_files": (4, "[AssociatedFile]", ()),
            "input_process_units": (5, "[ProcessUnit]", ()),
            "output_process_units": (6, "[ProcessUnit]", ()),
        },
        "TensorMetadata": {
            "name": (0, "string", ""),
            "description": (1, "string", ""),
            "process_units": (4, "[ProcessUnit]", ()),
            "associated_files": (6, "[AssociatedFile]", ()),
        },
        "AssociatedFile": {"name": (0, "string", ""), "description": (1, "string", "")},
        "ProcessUnit": {"options": (1, "ProcessUnitOptions", None)},
        "NormalizationOptions": {"mean": (0, "[float]", ()), "std": (1, "[float]", ())},
        "BertTokenizerOptions": {"vocab_file": (0, "[AssociatedFile]", ())},
        "SentencePieceTokenizerOptions": {
            "sentencePiece_model": (0, "[AssociatedFile]", ()),
            "vocab_file": (1, "[AssociatedFile]", ()),
        },
        "RegexTokenizerOptions": {"vocab_file": (1, "[AssociatedFile]", ())},
    },
    unions={
        "ProcessUnitOptions": {
            "NormalizationOptions": 1,
            "BertTokenizerOptions": 4,
            "SentencePieceTokenizerOptions": 5,
            "RegexTokenizerOptions": 6,
        }
    },
    is_partial=True,
)
