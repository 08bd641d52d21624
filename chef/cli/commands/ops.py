import click


@click.command(short_help="List the ops, or describe one.")
@click.argument("op", required=False)
def command(op: str | None) -> None:
    """List the ops, or print the operands, options, types, formula, limits and an example of OP.

    \b
    Example:
      chef ops Conv2D
    """
    from chef import op_reference
    from chef.recipe.contents.operations import op_called

    click.echo("\n".join(op_reference.overview() if op is None else op_reference.page(op_called(op))))
