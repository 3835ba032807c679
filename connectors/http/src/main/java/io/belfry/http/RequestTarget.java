package io.belfry.http;

import io.belfry.http.access.Proxies;
import io.belfry.http.access.Signature;
import io.belfry.http.actions.Names;
import io.belfry.http.wire.Dialect;
import java.util.Objects;
import java.util.regex.Pattern;
import javax.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;

/**
 * What a request's head asks for, copied so that any thread may read it.
 *
 * @param path below the context, still encoded
 * @param operation the header that names a JSON call's action
 */
record RequestTarget(
        Dialect dialect,
        String method,
        String origin,
        String path,
        @Nullable String query,
        String operation) {
    static final String NOTIFICATION = "notification";

    private static final String OPERATION = "X-Amz-Target";
    private static final Pattern BUCKET_QUERY = Pattern.compile("(^|&)" + NOTIFICATION + "($|[&=])");

    private static final Pattern ACTION_QUERY = Pattern.compile("(^|&)Action=");

    static RequestTarget of(HttpServletRequest request) {
        return new RequestTarget(
                dialectOf(request),
                request.getMethod(),
                (Proxies.claimsTls(request) ? "https" : request.getScheme()) + "://" + request.getHeader("Host")
                        + request.getContextPath(),
                pathOf(request),
                request.getQueryString(),
                Objects.toString(request.getHeader(OPERATION), ""));
    }

    /** Whether a request has the shape of one of Belfry's. */
    static boolean isRoute(HttpServletRequest request) {
        return isForBucket(request) || isCall(request);
    }

    /** Whether it is an SQS or SNS action in a URL, as a presigned one is. */
    static boolean isActionByGet(HttpServletRequest request) {
        return request.getMethod().equals("GET")
                && hasCallsPath(request)
                && ACTION_QUERY
                        .matcher(Objects.toString(request.getQueryString(), ""))
                        .find();
    }

    private static Dialect dialectOf(HttpServletRequest request) {
        if (isForBucket(request) || !(isCall(request) || isActionByGet(request))) {
            return Dialect.S3;
        }
        if (request.getHeader(OPERATION) != null) {
            return Dialect.SQS_JSON;
        }
        return Signature.isFor(Dialect.SNS.service(), request) ? Dialect.SNS : Dialect.SQS_QUERY;
    }

    private static boolean isForBucket(HttpServletRequest request) {
        String query = request.getQueryString();
        return query != null && BUCKET_QUERY.matcher(query).find();
    }

    private static boolean isCall(HttpServletRequest request) {
        return request.getMethod().equals("POST") && hasCallsPath(request);
    }

    private static boolean hasCallsPath(HttpServletRequest request) {
        String path = pathOf(request);
        return path.length() <= 1 || path.startsWith(Names.QUEUE_PATH);
    }

    private static String pathOf(HttpServletRequest request) {
        return request.getRequestURI().substring(request.getContextPath().length());
    }
}
