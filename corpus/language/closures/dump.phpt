--TEST--
Dumping closures
--FILE--
<?php
class Host { public $a = 1; function make() { return function (int $x, &$y, $z = 1, ...$rest) {}; } }
$a = 1; $b = [2];
print_r([function () {}, function () use ($a, &$b) {}, (new Host)->make(), fn($q) => $a + $missing]);
print_r(function ($x) use ($a) {});
var_export(function () {});
$self = function () use (&$self) {};
print_r($self);
function named(&$a) { static $n = 1; } named($a); var_dump(Closure::fromCallable('named'), Closure::fromCallable([new Host, 'make']));
--EXPECTF--
Array
(
    [0] => Closure Object
        (
            [name] => {closure:%s:4}
            [file] => %s
            [line] => 4
        )

    [1] => Closure Object
        (
            [name] => {closure:%s:4}
            [file] => %s
            [line] => 4
            [static] => Array
                (
                    [a] => 1
                    [b] => Array
                        (
                            [0] => 2
                        )

                )

        )

    [2] => Closure Object
        (
            [name] => {closure:Host::make():2}
            [file] => %s
            [line] => 2
            [this] => Host Object
                (
                    [a] => 1
                )

            [parameter] => Array
                (
                    [$x] => <required>
                    [&$y] => <required>
                    [$z] => <optional>
                    [$rest] => <optional>
                )

        )

    [3] => Closure Object
        (
            [name] => {closure:%s:4}
            [file] => %s
            [line] => 4
            [static] => Array
                (
                    [a] => 1
                )

            [parameter] => Array
                (
                    [$q] => <required>
                )

        )

)
Closure Object
(
    [name] => {closure:%s:5}
    [file] => %s
    [line] => 5
    [static] => Array
        (
            [a] => 1
        )

    [parameter] => Array
        (
            [$x] => <required>
        )

)
\Closure::__set_state(array(
))Closure Object
(
    [name] => {closure:%s:7}
    [file] => %s
    [line] => 7
    [static] => Array
        (
            [self] => Closure Object
 *RECURSION*
        )

)
object(Closure)#4 (3) {
  ["function"]=>
  string(5) "named"
  ["static"]=>
  array(1) {
    ["n"]=>
    int(1)
  }
  ["parameter"]=>
  array(1) {
    ["&$a"]=>
    string(10) "<required>"
  }
}
object(Closure)#2 (2) {
  ["function"]=>
  string(10) "Host::make"
  ["this"]=>
  object(Host)#3 (1) {
    ["a"]=>
    int(1)
  }
}
