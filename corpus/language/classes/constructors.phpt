--TEST--
Constructors and their visibility
--FILE--
<?php
class Locked { private function __construct() {} static function make() { return new static; } function again() { $this->__construct(); } }
class Sub extends Locked { function __construct() { parent::__construct(); } }
class Heir extends Locked {}
class Guarded { protected function __construct() {} protected function __clone() {} }
class Bare {} class Child extends Bare { function __construct() { parent::__construct(); } }
abstract class Base { abstract protected function __construct(); static function make() { return new One; } }
class One extends Base { protected function __construct() {} } class Two extends Base { protected function __construct() {} static function one() { return new One; } }
foreach ([fn() => new Locked, fn() => new Sub, fn() => new Heir, fn() => Heir::make(), fn() => new Guarded, fn() => new Child, fn() => Two::one(), fn() => Locked::__construct(), fn() => new Bare(print "argument\n"), fn() => new Base, fn() => new (1 + time_free()), fn() => clone new Exception, fn() => (new Bare)->__construct()] as $try) {
  try { echo get_class($try()), "\n"; } catch (Error $e) { echo $e->getMessage(), "\n"; }
}
function time_free() { return 0; }
--EXPECT--
Call to private Locked::__construct() from global scope
Cannot call private Locked::__construct()
Call to private Locked::__construct() from global scope
Heir
Call to protected Guarded::__construct() from global scope
Cannot call constructor
One
Non-static method Locked::__construct() cannot be called statically
argument
Bare
Cannot instantiate abstract class Base
Class name must be a valid object or a string
Trying to clone an uncloneable object of class Exception
Call to undefined method Bare::__construct()
