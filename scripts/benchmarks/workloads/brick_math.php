<?php
require 'Brick/Math/autoload.php';

Brick\Math\Internal\Calculator::set(new Brick\Math\Internal\Calculator\NativeCalculator());
$number = Brick\Math\BigInteger::one();
for ($factor = 1; $factor < 14; $factor++) {
    $number = $number->multipliedBy($factor * 7919)->plus($factor);
    echo $number->sqrt()->mod(1000003), ' ', $number->toBase(36), "\n";
}
