package io.belfry.testkit.internal.check;

import io.belfry.testkit.internal.history.SignalFact;
import io.belfry.testkit.internal.workload.Application;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Given the same instances, {@code by-key} and {@code singleton} choose alike on every publisher. */
record PolicyChecker(Notifications notifications, Findings findings) {
    void check() {
        for (Application application : Application.ALL) {
            boolean keyed = application.policy().startsWith("by-key");
            if (keyed || application.policy().equals("singleton")) {
                check(application, keyed);
            }
        }
    }

    private void check(Application application, boolean keyed) {
        Map<List<Object>, ObservedInstance> choices = new HashMap<>();
        Set<Long> held = notifications.history.lines(SignalFact.Held.class).stream()
                .map(line -> line.fact().event())
                .collect(Collectors.toSet());
        for (ObservedPublish event : notifications.recentPublications) {
            List<ObservedInstance> candidates = notifications.recentInstances.stream()
                    .filter(each -> each.application.equals(application)
                            && each.wants(event)
                            && each.subscribe.beganAt() < event.settledAt())
                    .toList();
            if (event.wasPerhapsChosenAnew()
                    || held.contains(event.publish.id())
                    || !candidates.stream().allMatch(each -> each.isDue(event))) {
                continue;
            }
            for (ObservedPublish.Hearing hearing : event.hearings) {
                if (candidates.contains(hearing.by())) {
                    List<Object> question =
                            List.of(candidates, keyed ? event.call().key() : 0);
                    ObservedInstance usual = choices.computeIfAbsent(question, unused -> hearing.by());
                    if (!usual.equals(hearing.by())) {
                        findings.broken("Against its policy: " + event + " went to " + hearing.by() + ", not " + usual);
                    }
                }
            }
        }
    }
}
