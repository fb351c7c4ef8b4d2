"""The queue's promises, for crowds that would take minutes to play for real."""

import random

import pytest

from tests.queueing.simulation import ENDLESS, LIMIT, Check, Simulation

PAUSED_MB = 2048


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


@pytest.mark.parametrize("quick_cases", [0, 1])
def test_loops_that_have_run_out_of_time_once_hold_up_only_each_other(quick_cases):
    simulation = Simulation()
    loops = simulation.add(*crowd(30, ENDLESS, again_after=0.5, cases=2, quick_cases=quick_cases))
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


def test_a_slow_program_is_not_passed_for_ever_by_new_learners_loops():
    simulation = Simulation()
    simulation.add(*crowd(4, ENDLESS), *passers_by(ENDLESS, 2, 60))
    (honest,) = simulation.add(Check("honest", 2, 1))
    simulation.run(until=60)
    assert honest.answered


def test_a_check_keeps_its_place_while_its_learner_runs_other_programs():
    simulation = Simulation()
    simulation.add(*crowd(20, 2, again_after=0))
    check, _ = simulation.add(Check("ada", 2, 1), Check("ada", 0.02, 2, again_after=3))
    simulation.run(until=30)
    assert check.answered


@pytest.mark.parametrize("slots", [1, 2])
def test_a_plot_does_not_starve_while_a_few_quick_checks_fill_every_slot(slots):
    simulation = Simulation(slots)
    simulation.add(*crowd(2 * slots, 0.02, again_after=0))
    (plot,) = simulation.add(Check("plotter", 0.15, 2))
    simulation.run(until=4)
    assert plot.answered


def test_guests_and_a_regrade_leave_quick_checks_quick():
    simulation = Simulation(start_ticks=1)
    simulation.add(*crowd(200, 0.03, guest=True, again_after=0), *crowd(2, 2, "regrade", background=True))
    quick = simulation.add(*passers_by(0.02, 2, 20))
    simulation.run(until=21)
    assert percentile(quick, 1) <= 5 * 0.03


@pytest.mark.parametrize("seconds", [0.35, 2])
def test_large_runs_that_keep_arriving_have_little_of_their_work_thrown_away(seconds):
    simulation = Simulation()
    simulation.add(*crowd(100, seconds, memory_mb=544, again_after=0), *passers_by(0.02, 1, 60, every=0.3))
    simulation.run(until=60)
    assert simulation.thrown_away <= 0.2 * simulation.busy


def test_large_runs_that_are_well_under_way_are_never_thrown_away():
    simulation = Simulation(slots=8)
    simulation.add(*crowd(8, 4, memory_mb=544), *[Check(f"plotter{number}", 0.2, 2) for number in range(8)])
    simulation.run()
    assert simulation.most_paused_mb > PAUSED_MB
    assert simulation.thrown_away == 0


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
    simulation = Simulation(slots=rng.choice([1, 2, 8]), start_ticks=rng.choice([0, 1, 3]))
    durations = rng.sample([0.01, 0.03, 0.05, 0.1, 0.25, 0.35, 0.6, 2, ENDLESS], rng.randint(1, 3))
    size, spread = min(300, int(60 * simulation.slots / min(max(durations), LIMIT))), rng.choice([0.1, 5, 30])
    largest_mb = rng.choice([32, 150, 544])
    for _ in range(size):
        learner = rng.randrange(size)
        check = Check(f"learner{learner}", rng.choice(durations), rng.uniform(0, spread), rng.randint(1, 3))
        check.guest, check.background = learner % 7 == 0, learner % 11 == 1
        check.memory_mb = rng.choice([32, largest_mb])
        if rng.random() < 0.2:
            check.cancelled_after = rng.expovariate(1)
        simulation.add(check)
    simulation.run()
    assert all(check.answered for check in simulation.checks if check.cancelled_after == ENDLESS)
    assert len(simulation.queue) == 0
    assert simulation.thrown_away <= 0.2 * simulation.busy
    assert simulation.most_paused_mb <= PAUSED_MB + 2 * simulation.slots * largest_mb
