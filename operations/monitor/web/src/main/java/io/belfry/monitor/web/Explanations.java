package io.belfry.monitor.web;

import io.belfry.api.Guarantee;
import io.belfry.api.admin.BrokerView;
import io.belfry.api.admin.Verdict;
import io.belfry.model.internal.AdminJson;
import io.belfry.model.internal.EventFile;
import io.belfry.model.internal.EventLimits;
import io.belfry.model.internal.Json;
import io.belfry.web.internal.AsyncExchange;
import io.belfry.web.internal.HttpRefusal;
import io.belfry.web.internal.LoginQueue;
import io.belfry.web.internal.Query;
import io.belfry.web.internal.Upload;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import javax.servlet.http.HttpServletRequest;

/** Answers as {@code belfry:explain} does, for the one event in a request's body. Safe for any thread. */
final class Explanations {
    static final int MAX_BODY_BYTES = 64 << 10;
    static final int MAX_UPLOADS = 16;
    static final int MAX_VERDICTS = 1000;
    private static final int DEADLINE_SECONDS = 30;

    private final LoginQueue loginQueue;
    private final Semaphore places = new Semaphore(MAX_UPLOADS);

    Explanations(LoginQueue loginQueue) {
        this.loginQueue = loginQueue;
    }

    void accept(BrokerView broker, HttpServletRequest request, AsyncExchange exchange) {
        Optional<String> type = new Query(request.getQueryString(), List.of("type")).text("type");
        Upload upload = new Upload(MAX_BODY_BYTES, "Give a larger event to belfry:explain --file.", bytes -> true);
        if (!places.tryAcquire()) {
            throw HttpRefusal.busy("Too many events are being explained. Try again.");
        }
        var unused = upload.whole()
                .orTimeout(DEADLINE_SECONDS, TimeUnit.SECONDS)
                .whenComplete((body, failure) -> {
                    places.release();
                    if (failure == null) {
                        loginQueue.resume(
                                exchange, () -> exchange.answer(200, Map.of(), explain(broker, type, upload)));
                    } else {
                        exchange.refuse(
                                failure instanceof HttpRefusal refusal
                                        ? refusal
                                        : new HttpRefusal(408, "The body came too slowly."));
                    }
                });
        upload.start(request, exchange);
    }

    /** Returns the verdicts as JSON. Subscriptions to other types come last, since they are many and of least interest. */
    private static String explain(BrokerView broker, Optional<String> type, Upload body) {
        EventFile.Entry event = onlyEvent(broker, type, body);
        List<Verdict> verdicts =
                broker.explain(event.notification(), event.properties(Optional.empty(), Guarantee.AT_MOST_ONCE));
        List<Map<String, Object>> rows = verdicts.stream()
                .sorted(Comparator.comparing((Verdict verdict) -> verdict.cause() == Verdict.Cause.TYPE))
                .limit(MAX_VERDICTS)
                .map(AdminJson::verdict)
                .toList();
        long chosen = verdicts.stream()
                .filter(verdict -> verdict.cause() == Verdict.Cause.CHOSEN)
                .count();
        return Json.write(Map.of("subscriptions", verdicts.size(), "chosen", chosen, "verdicts", rows)) + "\n";
    }

    private static EventFile.Entry onlyEvent(BrokerView broker, Optional<String> type, Upload body) {
        EventLimits limits = new EventLimits(broker.maxEventBytes(), broker.maxEventDepth());
        try (EventFile events = EventFile.read("The body", body.open(), limits, type)) {
            EventFile.Entry event = events.next();
            if (event == null || events.next() != null) {
                throw new IllegalArgumentException("The body must hold one JSON object, such as {\"port\":3}.");
            }
            return event;
        } catch (IOException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }
}
