"""The exceptions. Each is an `error`, so `except cv2.error` becomes `except oclfilters.error`."""

_UNSPECIFIED = -2
_OUT_OF_MEMORY = -4
_BAD_ARGUMENT = -5
_FAILED_ASSERTION = -215


class error(Exception):
    """Whatever a call cannot do, such as a device's failure in strict mode."""

    __module__ = "oclfilters"

    code = _UNSPECIFIED
    """One of the numbers in cv2.Error."""
    func = ""

    @property
    def msg(self) -> str:
        return str(self)

    err = msg


class ArgumentError(error, ValueError):
    """A value or a shape that the call does not accept. The output is untouched."""

    __module__ = "oclfilters"
    code = _BAD_ARGUMENT

    BAD_VALUE = 0
    BAD_TEXT = 1
    BUDGET_TOO_SMALL = 2

    problem = BAD_VALUE
    """Tell errors apart by this, since messages may be reworded."""


class ArgumentTypeError(error, TypeError):
    """A kind of object or a dtype that the call does not accept. The output is untouched."""

    __module__ = "oclfilters"
    code = _BAD_ARGUMENT


def from_opencv(message: str, code: int, function: str, problem: int) -> Exception:
    """Translates a cv::Exception. The problem is -1 unless it is our C++ ArgumentError."""
    if code == _OUT_OF_MEMORY:
        return MemoryError(message)
    raised: error
    if problem >= 0:
        raised = ArgumentError(message)
        raised.problem = problem
    elif code in (_BAD_ARGUMENT, _FAILED_ASSERTION):
        raised = ArgumentError(f"{function}: OpenCV requires {message}")
    else:
        raised = error(message)
    raised.code, raised.func = code, function
    return raised
