--TEST--
A hot foreach that meets a hash table
--DESCRIPTION--
known-failure: fault unpacked-foreach
--FILE--
<?php
function total(array $numbers) {
    $sum = 0;
    foreach ($numbers as $number) {
        $sum += $number;
    }
    return $sum;
}
for ($i = 0; $i < 200; $i++) {
    total($i % 2 ? [1] : []);
}
var_dump(total(['a' => 10, 'b' => 20]));
--EXPECT--
int(30)
