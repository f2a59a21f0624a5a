<?php
require 'Cron/autoload.php';

foreach (['*/7 3-5 * * 1-5', '0 0 L * *', '15 10 ? * 5#2', '0 12 15W * *'] as $schedule) {
    foreach ((new Cron\CronExpression($schedule))->getMultipleRunDates(30, '2024-01-01') as $date) {
        echo $date->format('c'), "\n";
    }
}
