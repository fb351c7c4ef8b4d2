"""The queue's promises, for crowds that would take minutes to play for real."""

import random

import pytest

from tests.queueing.simulation import ENDLESS, LIMIT, Check, Simulation

PAUSED_RUNS_THAT_FIT = 64


def crowd(size, seconds, name="learner", start=0, **options):
    return [Check(f"{name}{number}", seconds, start + number / size, **options) for number in range(size)]


def passers_by(seconds, start, end, every=1.37):
    count = int((end - start) / every)
    return [Check(f"passer-by{seconds}-{number}", seconds, start + number * every) for number in range(count)]


def percentile(checks, share):
    return sorted(check.waited for check in checks)[int(share * (len(checks) - 1))]


@pytest.mark.parametrize(("seconds", "cases"), [(2, 1), (0.7, 3), (4.5, 1)])
def test_a_class_of_slow_programs_gets_verdicts_from_the_start_at_the_full_rate(seconds, cases):
    simulation = Simulation()
    checks = simulation.add(*crowd(200, seconds, cases=cases))
    simulation.run(until=60)
    for time in (20, 40, 60):
        answered = sum(check.answered is not None and check.answered <= time for check in checks)
        assert answered >= 0.9 * (time - 8) * 2 / (seconds * cases)


@pytest.mark.parametrize("seconds", [0.4, 1, 2, ENDLESS])
def test_quick_checks_and_plots_stay_quick_beside_a_class_that_checks_again_and_again(seconds):
    simulation = Simulation()
    simulation.add(*crowd(200, seconds, again_after=0.5))
    quick, plots = simulation.add(*passers_by(0.02, 2, 60)), simulation.add(*passers_by(0.15, 20, 60))
    simulation.run(until=70)
    assert percentile(quick, 0.95) <= 5 * 0.02
    assert all(plot.answered for plot in plots)
    assert percentile(plots, 0.9) <= 5 * 0.15


def test_loops_that_have_run_out_of_time_once_hold_up_only_each_other():
    simulation = Simulation()
    loops = simulation.add(*crowd(30, ENDLESS, again_after=0.5))
    honest = simulation.add(*passers_by(2, 90, 200, every=3))
    simulation.run(until=220)
    assert all(loop.answered for loop in loops)
    assert percentile(honest, 1) <= 2 * 2


def test_a_slow_program_does_not_wait_for_a_first_wave_of_loops():
    simulation = Simulation()
    simulation.add(*crowd(30, ENDLESS))
    (honest,) = simulation.add(Check("honest", 2, 3))
    simulation.run()
    assert honest.waited <= 2 + LIMIT + 1


def test_no_kind_of_job_starves_while_quicker_ones_fill_every_slot():
    simulation = Simulation()
    simulation.add(Check("looper", ENDLESS, 0), *crowd(20, 0.02, "quick", start=6, again_after=0))
    slow = simulation.add(*crowd(20, 2, "slow", start=7, again_after=0))
    (loop,) = simulation.add(Check("looper", ENDLESS, 8))
    simulation.run(until=100)
    assert all(check.answered for check in [*slow, loop])


@pytest.mark.parametrize("seed", range(20))
def test_any_crowd_gets_every_verdict_with_little_work_thrown_away(seed):
    rng = random.Random(seed)
    simulation = Simulation(slots=rng.choice([1, 2, 8]))
    durations = rng.sample([0.01, 0.03, 0.05, 0.1, 0.25, 0.35, 0.6, 2, ENDLESS], rng.randint(1, 3))
    size, spread = min(600, int(60 * simulation.slots / min(max(durations), LIMIT))), rng.choice([0.1, 5, 30])
    for _ in range(size):
        learner, seconds, cases = rng.randrange(size), rng.choice(durations), rng.randint(1, 3)
        simulation.add(Check(f"learner{learner}", seconds, rng.uniform(0, spread), cases, guest=learner % 7 == 0))
    simulation.run()
    assert all(check.answered for check in simulation.checks)
    assert simulation.thrown_away <= 0.2 * simulation.busy
    assert simulation.most_paused <= PAUSED_RUNS_THAT_FIT + 2 * simulation.slots
