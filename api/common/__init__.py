"""What every part of the schema uses: the context, field helpers, paging and refusals."""
