<?php
require 'Bacon/BaconQrCode/autoload.php';

foreach (['12345678901234567890', 'PARCEL 42', 'https://shop.test/orders?id=981'] as $text) {
    echo (new BaconQrCode\Writer(new BaconQrCode\Renderer\PlainTextRenderer()))->writeString($text);
}
