<?php
require 'Sabre/VObject/autoload.php';

$calendar = Sabre\VObject\Reader::read("BEGIN:VCALENDAR\nVERSION:2.0\nBEGIN:VEVENT\nUID:1\nDTSTART:20240101T090000Z\n"
    . "RRULE:FREQ=MONTHLY;BYDAY=MO,-1FR;COUNT=200\nEND:VEVENT\nEND:VCALENDAR\n");
$calendar->expand(new DateTime('2024-01-01'), new DateTime('2028-01-01'));
echo $calendar->serialize();
