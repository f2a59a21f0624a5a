--TEST--
A reference to a property whose name folds to a constant
--DESCRIPTION--
known-failure: php 8.2, php 8.5.9
--FILE--
<?php
class A {
    public ?float $real;
}

var_dump((function () {
    $b = &$this->{'P' ? 'real' : ''};
    return serialize($b);
})->bindTo(new A())());
--EXPECT--
string(2) "N;"
