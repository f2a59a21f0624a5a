--TEST--
A private property that a child declares again
--DESCRIPTION--
known-failure: fault shadowed-property
--FILE--
<?php
class Account {
    private $balance = 1;
    public function total() {
        $sum = 0;
        for ($i = 0; $i < 200; $i++) {
            $sum += $this->balance;
        }
        return $sum;
    }
}
class Savings extends Account { public $balance = 1000; }
var_dump((new Savings)->total());
--EXPECT--
int(200)
