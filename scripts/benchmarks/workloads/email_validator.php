<?php
require 'Egulias/EmailValidator/autoload.php';

$validator = new Egulias\EmailValidator\EmailValidator();
for ($round = 0; $round < 60; $round++) {
    foreach (["a$round@b.test", "\"c d\"@[10.0.0.$round]", "e..$round@f", "g(h)@i-$round.test"] as $address) {
        echo (int) $validator->isValid($address, new Egulias\EmailValidator\Validation\RFCValidation());
    }
}
