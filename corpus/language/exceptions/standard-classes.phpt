--TEST--
The standard throwables
--FILE--
<?php
$e = new ErrorException("m", 1, E_NOTICE, "file", 7, new Error("first"));
var_dump($e->getSeverity(), $e->getFile(), $e->getLine(), $e->getPrevious()->getMessage(), (new ErrorException)->getSeverity(), (new ErrorException("", 0, 1, "f"))->getLine());
class Custom extends Exception { protected $message = "preset"; protected $code = "text"; function __construct() {} }
var_dump((new Custom)->getMessage(), (new Custom)->getCode()); echo new Custom, "\n";
try { new Exception([]); } catch (TypeError $e) { echo $e->getMessage(), "\n"; }
function deep($a, $b, $c, $d, $e, $f) { return new LogicException("x"); }
print_r(deep(1.0, "a rather long string here", [1], new stdClass, null, false));
echo deep(-0.0, "\n", 1e100, fn() => 1, true, PHP_INT_MIN)->getTraceAsString(), "\n";
--EXPECTF--
int(8)
string(4) "file"
int(7)
string(5) "first"
int(1)
int(0)
string(6) "preset"
string(4) "text"
Custom: preset in %s:5
Stack trace:
#0 {main}
Exception::__construct(): Argument #1 ($message) must be of type string, array given
LogicException Object
(
    [message:protected] => x
    [string:Exception:private] => 
    [code:protected] => 0
    [file:protected] => %s
    [line:protected] => 7
    [trace:Exception:private] => Array
        (
            [0] => Array
                (
                    [file] => %s
                    [line] => 8
                    [function] => deep
                    [args] => Array
                        (
                            [0] => 1
                            [1] => a rather long string here
                            [2] => Array
                                (
                                    [0] => 1
                                )

                            [3] => stdClass Object
                                (
                                )

                            [4] => 
                            [5] => 
                        )

                )

        )

    [previous:Exception:private] => 
)
#0 %s(9): deep(-0.0, '\n', 1.0E+100, Object(Closure), true, -9223372036854775808)
#1 {main}
