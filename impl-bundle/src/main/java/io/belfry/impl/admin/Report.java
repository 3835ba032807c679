package io.belfry.impl.admin;

import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.wire.WireReader;
import io.belfry.dispatcher.internal.wire.WireWriter;
import io.belfry.impl.delivery.Figures;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/**
 * One member's figures.
 *
 * @param accounts by the numbers of its subscriptions
 */
record Report(Map<Counter, Long> counters, Map<Long, Figures> accounts) {
    static Report read(WireReader in) {
        Map<Counter, Long> counters = in.counts();
        Map<Long, Figures> accounts = new HashMap<>();
        for (int left = in.count(); left > 0; left--) {
            accounts.put(in.number(), new Figures(in.number(), in.number(), in.counts(), in.flag()));
        }
        return new Report(Collections.unmodifiableMap(counters), accounts);
    }

    WireWriter write(WireWriter out) {
        out.counts(counters).number(accounts.size());
        accounts.forEach((number, figures) -> out.number(number)
                .number(figures.backlog())
                .number(figures.delivered())
                .counts(figures.dropped())
                .flag(figures.isSlow()));
        return out;
    }
}
