--TEST--
The slots that a finished call used are no wrong exit
--FILE--
<?php
class A {
}

function f(...$a) {
}

function g($b) {
    new A();
    for ($i = 0; 1; $i++) {
        f();
        try {
            $b++;
            try {
                try {
                } finally {
                    if ($b >= 7) {
                        return;
                    }
                }
            } catch (Throwable) {
            }
        } finally {
        }
        new stdClass();
        abs(0);
    }
}

for ($j = 0; $j < 20; $j++) {
    $c = g(0);
}
var_dump($c);
--EXPECT--
NULL
