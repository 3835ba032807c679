package io.belfry.web.internal;

import java.util.Map;

/** Why a request is turned away. Nothing was published or subscribed. */
public final class HttpRefusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int status;
    final Map<String, String> headers;

    public HttpRefusal(int status, String message) {
        this(status, message, Map.of());
    }

    HttpRefusal(int status, String message, Map<String, String> headers) {
        super(message, null, false, false);
        this.status = status;
        this.headers = headers;
    }

    /** For what may well succeed when it is sent again. */
    public static HttpRefusal busy(String message) {
        return new HttpRefusal(503, message, Map.of("Retry-After", "1"));
    }

    /** For a method that a path does not take. */
    public static HttpRefusal allowing(String methods) {
        return new HttpRefusal(405, "This path takes only " + methods + ".", Map.of("Allow", methods));
    }

    public static HttpRefusal stopping() {
        return busy("This member is stopping. Try again, or try another.");
    }
}
