"""The operations that make a symbolic value. An arithmetic operator is its own spelling.

These are typed constants because reading an enum's member is ten times as slow.
"""

from typing import NewType

Op = NewType("Op", str)

ABS = Op("abs")
AND = Op("and")
APPROX = Op("approx")
ASSUMED = Op("assumed")  # The conditions known to hold.
ATTRIBUTE = Op("attribute")
BIT_OR = Op("|")
BOOL = Op("bool")
CALL = Op("call")
CALLABLE = Op("callable")
CHECKED = Op("checked")  # What an assertion returns.
CLASS = Op("class")
COALESCE = Op("??")
COMPREHENSION = Op("comprehension")
CONSTANT = Op("constant")
CONTEXT = Op("context")  # The object that the runner gives a test.
DICT = Op("dict")
EITHER = Op("either")  # One of the values that branches gave.
ELEMENT = Op("element")  # One item of what a loop goes through.
EMPTIED = Op("emptied")  # A slice that holds nothing.
ENTRY = Op("entry")
EQUALS = Op("==")
EXCEPTION = Op("exception")
EXPECT = Op("expect")  # A matcher chain under way.
EXPECTATION = Op("expectation")  # A context manager that expects an error or a warning.
FLOAT = Op("float")
FRESH = Op("fresh")  # An object that nothing else equals.
FUNCTION = Op("function")
GENERATOR = Op("generator")
HOLDS = Op("holds")  # An assertion whose meaning is not modelled.
IN = Op("in")
INSTANCEOF = Op("instanceof")
INT = Op("int")
IS = Op("is")
ITEM = Op("item")
KEPT = Op("kept")  # A value just stored in the test's own object.
LEN = Op("len")
LESS = Op("<")
LIST = Op("list")
MISSPELT = Op("misspelt")  # What may be meant as a mock's assertion.
MOCK = Op("mock")
NAME = Op("name")
NOT = Op("not")
OR = Op("or")
ORDER = Op("order")  # How two values compare.
OUTER = Op("outer")  # A value from outside the running function: a fixture, a hook or a global.
OVERWRITTEN = Op("overwritten")  # What the test wrote over the code's result.
PARAMETER = Op("parameter")  # A column of plain test data.
PATTERN = Op("pattern")  # An asymmetric matcher.
PLUS = Op("+")
POWER = Op("**")
PROMISE = Op("promise")
RAISES = Op("raises")
REPR = Op("repr")
SELF = Op("self")
SET = Op("set")
SIGNAL = Op("signal")  # A callback that ends the test, such as `done`.
SLICE = Op("slice")
SPREAD = Op("spread")
STAR = Op("*")
STORE = Op("=")
STR = Op("str")
TEMPLATE = Op("template")
TEXT = Op("text")  # A subject that is compared with texts.
TUPLE = Op("tuple")
TYPE = Op("type")
UNKNOWN = Op("unknown")
