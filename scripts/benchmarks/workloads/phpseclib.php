<?php
require 'phpseclib3/autoload.php';

foreach (['AES', 'Twofish', 'Blowfish', 'TripleDES'] as $name) {
    $cipher = new ("phpseclib3\\Crypt\\$name")('cbc');
    $cipher->setPreferredEngine('PHP');
    $cipher->setKey(str_repeat('k3y', 8));
    $cipher->setIV(str_repeat('i', $cipher->getBlockLengthInBytes()));
    echo md5($cipher->encrypt(str_repeat('plain text ', 400))), "\n";
}
phpseclib3\Math\BigInteger::setEngine('PHP64', ['DefaultEngine']);
$base = new phpseclib3\Math\BigInteger('123456789123456789123456789');
echo $base->modPow($base, new phpseclib3\Math\BigInteger(str_repeat('97', 30))), "\n";
