package io.belfry.topic.state;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** What a FIFO should do, said as simply as it can be: a list, searched from its start each time. */
final class TopicModel {
    static final class Item {
        final long position;
        final String body;
        final long pushed;
        int receives;
        long receive;
        long hiddenUntil = -1;

        Item(long position, String body, long pushed) {
            this.position = position;
            this.body = body;
            this.pushed = pushed;
        }

        boolean isLeased() {
            return hiddenUntil >= 0;
        }
    }

    private static final int OVERHEAD = 45;

    final List<Item> items = new ArrayList<>();
    final Map<Total, Long> totals = new EnumMap<>(Total.class);
    private final TopicSettings settings;
    private final TopicModel letters;
    private long lastPosition;
    private long lastReceive;

    TopicModel(TopicSettings settings, TopicModel letters) {
        this.settings = settings;
        this.letters = letters;
    }

    long bytes() {
        return items.stream().mapToLong(item -> OVERHEAD + item.body.length()).sum();
    }

    boolean push(List<String> bodies, long now) {
        if (settings.rejects()
                && bytes()
                                + bodies.stream()
                                        .mapToLong(body -> OVERHEAD + body.length())
                                        .sum()
                        > settings.quotaBytes()) {
            return false;
        }
        for (String body : bodies) {
            items.add(new Item(++lastPosition, body, now));
            totals.merge(Total.PUSHED, 1L, Long::sum);
            while (bytes() > settings.quotaBytes()) {
                remove(items.get(0), Total.DROPPED_QUOTA);
            }
        }
        return true;
    }

    List<Long> receive(int max, long start, long millis, long now) {
        lastReceive++;
        List<Long> positions = new ArrayList<>();
        for (Item item : List.copyOf(items)) {
            if (positions.size() < max && item.position >= start && !item.isLeased() && !retire(item, now)) {
                item.receives++;
                item.receive = lastReceive;
                item.hiddenUntil = millis == 0 ? -1 : now + millis;
                positions.add(item.position);
            }
        }
        return positions;
    }

    long trim(EntryMark start, long last) {
        return removeAll(
                item -> item.receive == start.receive() && item.position >= start.position() && item.position <= last,
                Total.DELETED);
    }

    boolean extend(EntryMark mark, long millis, long now) {
        for (Item item : items) {
            if (item.position == mark.position() && item.receive == mark.receive() && item.isLeased()) {
                item.hiddenUntil = now + millis;
                if (millis == 0) {
                    release(item, now);
                }
                return true;
            }
        }
        return false;
    }

    long removeAll(Predicate<Item> gone, Total fate) {
        List<Item> all = items.stream().filter(gone).toList();
        all.forEach(item -> remove(item, fate));
        return all.size();
    }

    void advance(long now) {
        removeAll(item -> item.pushed + settings.retentionMillis() <= now, Total.EXPIRED);
        items.stream()
                .filter(item -> item.isLeased() && item.hiddenUntil <= now)
                .sorted(Comparator.comparingLong(item -> item.hiddenUntil))
                .toList()
                .forEach(item -> release(item, now));
    }

    private void release(Item item, long now) {
        item.hiddenUntil = -1;
        retire(item, now);
    }

    private boolean retire(Item item, long now) {
        boolean moved =
                letters != null && item.receives >= settings.maxReceives() && letters.push(List.of(item.body), now);
        if (moved) {
            remove(item, Total.DEAD_LETTERED);
        }
        return moved;
    }

    private void remove(Item item, Total fate) {
        items.remove(item);
        totals.merge(fate, 1L, Long::sum);
    }
}
