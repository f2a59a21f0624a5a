--TEST--
Constants
--FILE--
<?php
const A = 1, B = A << 2 | 1, C = [A => 'x', 'k' => [B]], D = C['k'][0] . "s"[0], E = B > 1 ? 'y' : GONE, F = C['no'] ?? null ?: 2, G = false && GONE;
var_dump(B, D, E, F, G, empty(C[1]), define('A', 2), define('a', 3), a, define('1', 1), constant('1'), define('TRUE', 1), define('O', new stdClass), O, \PHP_EOL === PHP_EOL, tRuE, __line__);
const A = 3;
try { echo GONE; } catch (Error $e) { echo $e->getMessage(), "\n"; }
try { define('A::B', 1); } catch (Error $e) { echo $e->getMessage(), "\n"; }
function names() { return [__FUNCTION__, __METHOD__, __CLASS__, (fn() => __FUNCTION__)()]; } class K { const M = __METHOD__ . __FUNCTION__; function m() { function inner() { return [__METHOD__, __CLASS__]; } return [__METHOD__, (fn() => __CLASS__ . __METHOD__)(), inner()]; } }
print_r([names(), K::M, (new K)->m()]);
--EXPECTF--
Warning: Constant A already defined, this will be an error in PHP 9 in %s on line 3

Warning: Constant TRUE already defined, this will be an error in PHP 9 in %s on line 3
int(5)
string(2) "5s"
string(1) "y"
int(2)
bool(false)
bool(false)
bool(false)
bool(true)
int(3)
bool(true)
int(1)
bool(false)
bool(true)
object(stdClass)#1 (0) {
}
bool(true)
bool(true)
int(3)

Warning: Constant A already defined, this will be an error in PHP 9 in %s on line 4
Undefined constant "GONE"
define(): Argument #1 ($constant_name) cannot be a class constant
Array
(
    [0] => Array
        (
            [0] => names
            [1] => names
            [2] => 
            [3] => {closure:names():7}
        )

    [1] => 
    [2] => Array
        (
            [0] => K::m
            [1] => K{closure:K::m():7}
            [2] => Array
                (
                    [0] => inner
                    [1] => 
                )

        )

)
