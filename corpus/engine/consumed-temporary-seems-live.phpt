--TEST--
A consumed temporary that liveness keeps, through a finally block, is no wrong exit
--FILE--
<?php
function f($a) {
    try {
        foreach ([0] as $b) {
            try {
                if ($b) {
                    return 1;
                }
            } finally {
            }
        }
        if ($a >= 7) {
            return 2;
        }
    } finally {
    }
}
for ($i = 0; $i < 40; $i++) {
    $c = f($i % 8);
}
var_dump($c);
--EXPECT--
int(2)
