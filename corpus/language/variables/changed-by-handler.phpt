--TEST--
Variables that an error handler changes in the middle of an operation
--DESCRIPTION--
known-failure: php 8.2
--FILE--
<?php
function t($change, $f) { global $a; set_error_handler(function ($l, $m) use ($change) { echo "[$m] "; $change(); }); try { $f(); } catch (Error $e) { echo $e->getMessage(); } restore_error_handler(); echo json_encode($a), "\n"; }
$a = [1]; t(fn() => throw new Error("thrown"), function () { global $a; $a[3] += 1; });
$a = "x"; t(fn() => throw new Error("thrown"), function () { global $a; $a .= []; });
$a = "x"; t(fn() => throw new Error("thrown"), function () { global $a; $a = "a$u b"; });
$a = "x"; t(fn() => throw new Error("thrown"), function () { global $a; $a = $u; });
$a = "x"; t(function () { global $a; $a = 5; }, function () { global $a; $a .= $u + 1; });
--EXPECT--
[Undefined array key 3] thrown[1]
[Array to string conversion] thrown"x"
[Undefined variable $u] thrown"x"
[Undefined variable $u] thrownnull
[Undefined variable $u] "51"
