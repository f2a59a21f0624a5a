--TEST--
Unset variables in every position
--FILE--
<?php
function t($f) { try { var_dump($f()); } catch (Error $e) { echo $e->getMessage(), "\n"; } }
set_error_handler(function ($l, $m) { echo "[$m] "; });
t(fn() => [1][$k]); t(fn() => $a[$k]); t(fn() => $a[$k] = $v); t(fn() => $a[$k][$j] .= $v); t(fn() => $a[$k]++); t(fn() => isset([1][$k])); t(fn() => [1][$k] ?? 1);
t(fn() => "abc"[$k]); t(function () { $s = "abc"; $s[$k] = $v; }); t(function () { $a = [1]; unset($a[$k], $u[$k], $u[1][2], $u->a, $u->a->b); $a[$k][] = 1; $r = &$a[$j]; });
t(fn() => $o->$p); t(fn() => $o->$p = $v); t(fn() => $o->p += $v); t(fn() => $o->p++); t(fn() => $o->p->q = 1); t(fn() => $o->p[] = 1); t(fn() => $o->$m()); t(fn() => $o->m());
t(function () { $o = new stdClass; $o->$p = $v; $o->n += $w; $o->m++; $o->a->b = 1; });
t(fn() => $f()); t(fn() => new $c); t(fn() => $c::X); t(fn() => $c::$p); t(fn() => $c::f()); t(fn() => $o instanceof $c); t(fn() => clone $o); t(fn() => throw $e);
t(fn() => $a . $b); t(fn() => $a .= $b); t(fn() => $a > $b); t(fn() => $a * $b); t(fn() => $a === $b); t(fn() => $a xor $b); t(fn() => $a ?: $b); t(fn() => "$a $b $c"); t(fn() => -$a); t(fn() => ~$a); t(fn() => $a--);
t(fn() => [...$a]); t(fn() => [$x] = $a); t(fn() => (array) $a); t(fn() => match ($a) { 1 => 1, 2 => 2 }); t(fn() => strlen(...$a)); t(function () use ($u) { $v; switch ($w) { case 1: case 2: } switch ($w) { default: } switch ($w) { case 1: case 2: case 3: case 4: case 5: } });
--EXPECT--
[Undefined variable $k] [Using null as an array offset is deprecated, use an empty string instead] [Undefined array key ""] NULL
[Undefined variable $a] [Undefined variable $k] [Trying to access array offset on null] NULL
[Undefined variable $k] [Using null as an array offset is deprecated, use an empty string instead] [Undefined variable $v] NULL
[Undefined variable $a] [Undefined variable $k] [Using null as an array offset is deprecated, use an empty string instead] [Undefined array key ""] [Undefined variable $j] [Using null as an array offset is deprecated, use an empty string instead] [Undefined array key ""] [Undefined variable $v] string(0) ""
[Undefined variable $a] [Undefined variable $k] [Using null as an array offset is deprecated, use an empty string instead] [Undefined array key ""] NULL
[Undefined variable $k] [Using null as an array offset is deprecated, use an empty string instead] bool(false)
[Undefined variable $k] [Using null as an array offset is deprecated, use an empty string instead] int(1)
[Undefined variable $k] [String offset cast occurred] string(1) "a"
[Undefined variable $k] [String offset cast occurred] [Undefined variable $v] Cannot assign an empty string to a string offset
[Undefined variable $k] [Undefined variable $u] [Undefined variable $k] [Undefined variable $u] [Undefined variable $u] [Undefined variable $k] [Using null as an array offset is deprecated, use an empty string instead] [Undefined variable $j] [Using null as an array offset is deprecated, use an empty string instead] NULL
[Undefined variable $o] [Undefined variable $p] [Attempt to read property "" on null] NULL
[Undefined variable $v] [Undefined variable $p] Attempt to assign property "" on null
[Undefined variable $v] [Undefined variable $o] Attempt to assign property "p" on null
[Undefined variable $o] Attempt to increment/decrement property "p" on null
Attempt to modify property "p" on null
Attempt to modify property "p" on null
[Undefined variable $m] Method name must be a string
[Undefined variable $o] Call to a member function m() on null
[Undefined variable $v] [Undefined variable $p] [Undefined variable $w] [Undefined property: stdClass::$n] [Undefined property: stdClass::$m] Attempt to assign property "b" on null
[Undefined variable $f] Value of type null is not callable
[Undefined variable $c] Class name must be a valid object or a string
[Undefined variable $c] Class name must be a valid object or a string
[Undefined variable $c] Class name must be a valid object or a string
[Undefined variable $c] Class name must be a valid object or a string
[Undefined variable $c] Class name must be a valid object or a string
[Undefined variable $o] clone(): Argument #1 ($object) must be of type object, null given
[Undefined variable $e] Can only throw objects
[Undefined variable $a] [Undefined variable $b] string(0) ""
[Undefined variable $b] [Undefined variable $a] string(0) ""
[Undefined variable $b] [Undefined variable $a] bool(false)
[Undefined variable $a] [Undefined variable $b] int(0)
[Undefined variable $a] [Undefined variable $b] bool(true)
[Undefined variable $a] [Undefined variable $b] bool(false)
[Undefined variable $a] [Undefined variable $b] NULL
[Undefined variable $a] [Undefined variable $b] [Undefined variable $c] string(2) "  "
[Undefined variable $a] int(0)
[Undefined variable $a] Cannot perform bitwise not on null
[Undefined variable $a] [Decrement on type null has no effect, this will change in the next major version of PHP] NULL
[Undefined variable $a] Only arrays and Traversables can be unpacked, null given
[Undefined variable $a] NULL
[Undefined variable $a] array(0) {
}
[Undefined variable $a] Unhandled match case NULL
[Undefined variable $a] Only arrays and Traversables can be unpacked, null given
[Undefined variable $u] [Undefined variable $w] [Undefined variable $w] [Undefined variable $w] [Undefined variable $w] [Undefined variable $w] [Undefined variable $w] [Undefined variable $w] NULL
