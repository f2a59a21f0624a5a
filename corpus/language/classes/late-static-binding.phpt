--TEST--
Late static binding
--FILE--
<?php
class A { const N = 'a'; static $v = 'a'; static function name() { return static::class . static::N . static::$v . get_called_class(); } static function make(): static { return new static; } static function wrong(): static { return new A; } function closure() { return static fn() => static::class; } }
class B extends A { const N = 'b'; static $v = 'b'; static function all() { return [A::name(), parent::name(), self::name(), static::name(), B::name()]; } function is($o) { return [$o instanceof static, $o instanceof self, $o instanceof parent]; } function selfish(self $a, parent $b): self { return $b; } }
class C extends B { const N = 'c'; }
echo json_encode([C::all(), (new C)::name(), 'C'::N, C::make()::class, (new C)->closure()(), (new C)->is(new B)]), "\n";
foreach ([fn() => C::wrong(), fn() => (new C)->selfish(new A, new A), fn() => (new C)->selfish(new B, new stdClass), fn() => (new C)->selfish(new B, new A)] as $f) try { $f(); } catch (TypeError $e) { echo $e->getMessage(), "\n"; }
--EXPECTF--
[["AaaA","CcbC","CcbC","CcbC","BbbB"],"CcbC","c","C","C",[false,true,true]]
A::wrong(): Return value must be of type C, A returned
B::selfish(): Argument #1 ($a) must be of type B, A given, called in %s on line 6
B::selfish(): Argument #2 ($b) must be of type A, stdClass given, called in %s on line 6
B::selfish(): Return value must be of type B, A returned
