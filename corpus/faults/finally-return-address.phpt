--TEST--
A finally block with a loop in it, entered in two ways
--DESCRIPTION--
known-failure: fault finally-return-address
--FILE--
<?php
function close(bool $early) {
    try {
        if ($early) {
            return 'early';
        }
    } finally {
        for ($i = 0; $i < 3; $i++) {
        }
    }
    return 'late';
}
for ($round = 0; $round < 200; $round++) {
    close(false);
}
var_dump(close(true));
--EXPECT--
string(5) "early"
