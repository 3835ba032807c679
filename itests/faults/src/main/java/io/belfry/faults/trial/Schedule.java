package io.belfry.faults.trial;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;

/** The endless sequence of faults for one seed. It is shuffled in rounds, so each fault comes once before any comes twice. */
final class Schedule {
    /**
     * One fault, perhaps during another.
     *
     * @param dice the seed of its victims and durations
     */
    record Turn(Fault fault, Optional<Fault> backdrop, long dice) {}

    private final List<Fault> faults;
    private final Random random;
    private final Deque<Fault> deck = new ArrayDeque<>();

    Schedule(long seed, List<Fault> faults) {
        this.faults = faults;
        // Neighbouring seeds would give Random nearly the same first numbers.
        random = new Random(new SplittableRandom(seed).nextLong());
    }

    Turn next() {
        if (deck.isEmpty()) {
            List<Fault> shuffled = new ArrayList<>(faults);
            Collections.shuffle(shuffled, random);
            deck.addAll(shuffled);
        }
        Fault fault = deck.remove();
        List<Fault> backdrops = faults.stream().filter(Fault::isBackdrop).toList();
        boolean doubled = fault.isBlind() && !backdrops.isEmpty() && random.nextBoolean();
        return new Turn(
                fault,
                doubled ? Optional.of(backdrops.get(random.nextInt(backdrops.size()))) : Optional.empty(),
                random.nextLong());
    }
}
