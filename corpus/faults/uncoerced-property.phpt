--TEST--
An int assigned to a float property
--DESCRIPTION--
known-failure: fault uncoerced-property
--FILE--
<?php
class Reading { public float $value = 0.0; }
$reading = new Reading;
for ($i = 0; $i < 200; $i++) {
    $reading->value = $i;
}
var_dump($reading->value);
--EXPECT--
float(199)
