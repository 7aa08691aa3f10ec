"""The route table, its parameters, access control, the event stream and HTTP."""
