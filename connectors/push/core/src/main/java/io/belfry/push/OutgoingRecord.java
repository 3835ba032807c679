package io.belfry.push;

import io.belfry.api.queue.Message;
import io.belfry.api.queue.MessageAttribute;
import io.belfry.model.internal.Json;
import io.belfry.spi.push.PushRecord;
import io.belfry.topic.internal.PushedTopics.Pending;
import java.time.Instant;

/** An entry as a pusher sees it. */
record OutgoingRecord(String topic, Pending entry) implements PushRecord {
    @Override
    public String id() {
        return entry.id();
    }

    @Override
    public Message message() {
        return entry.message();
    }

    @Override
    public String contentType() {
        String body = message().body().stripLeading();
        boolean json = (body.startsWith("{") || body.startsWith("["))
                && parses(message().body());
        return json ? "application/json" : "text/plain; charset=utf-8";
    }

    @Override
    public Instant pushed() {
        return entry.pushed();
    }

    /** About how many bytes it holds. */
    long size() {
        long size = message().body().length();
        for (MessageAttribute attribute : message().attributes().values()) {
            size += attribute.text().map(String::length).orElse(0)
                    + attribute.bytes().map(bytes -> bytes.length).orElse(0);
        }
        return size;
    }

    /** Synchronized to parse one body at a time, since a parsed body can take thirty times its size. */
    private static synchronized boolean parses(String body) {
        try {
            Json.parse(body);
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }
}
