"""One module per rule. The name of the module is the name of the rule, and its docstring is the manual entry."""
