<?php
// Schedules jobs with dependencies through a binary heap of objects.
final class Job {
    public array $followers = [];
    public int $waitingFor = 0;
    public int $readyAt = 0;
    public function __construct(public string $name, public int $priority, public int $duration) {}
    public function outranks(Job $other): bool {
        return $this->priority > $other->priority || ($this->priority === $other->priority && $this->readyAt < $other->readyAt);
    }
}
final class Queue {
    private array $heap = [];
    public function isEmpty(): bool { return $this->heap === []; }
    public function push(Job $job): void {
        for ($at = count($this->heap); $at > 0 && $job->outranks($this->heap[$parent = ($at - 1) >> 1]); $at = $parent) {
            $this->heap[$at] = $this->heap[$parent];
        }
        $this->heap[$at] = $job;
    }
    public function pop(): Job {
        $first = $this->heap[0];
        $last = array_pop($this->heap);
        $size = count($this->heap);
        for ($at = 0; ($child = 2 * $at + 1) < $size; $at = $child) {
            if ($child + 1 < $size && $this->heap[$child + 1]->outranks($this->heap[$child])) $child++;
            if (!$this->heap[$child]->outranks($last)) break;
            $this->heap[$at] = $this->heap[$child];
        }
        if ($size > 0) $this->heap[$at] = $last;
        return $first;
    }
}

$total = 0;
for ($build = 0; $build < 100; $build++) {
    $jobs = [];
    $queue = new Queue();
    for ($n = 0; $n < 2000; $n++) {
        $job = $jobs[] = new Job("job $n", ($n * 7919 + $build) % 20, 1 + $n % 5);
        if ($n % 3 === 0) {
            $queue->push($job);
            continue;
        }
        $jobs[($n * 31) % 1999 % $n]->followers[] = $job;
        $job->waitingFor++;
    }
    for ($clock = 0; !$queue->isEmpty(); $total += $clock % 7) {
        $job = $queue->pop();
        $clock += $job->duration;
        foreach ($job->followers as $follower) {
            $follower->readyAt = $clock;
            if (--$follower->waitingFor === 0) $queue->push($follower);
        }
    }
}
echo $total, "\n";
