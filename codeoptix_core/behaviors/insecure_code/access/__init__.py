"""Who may do what: what guards each entry point, what it reads or changes, and what is amiss.

`entries` reduces a file's entry points to the plain data in `facts`, by `reading` their code.
`judging` and `changes` turn that data into findings and the route table.
"""
