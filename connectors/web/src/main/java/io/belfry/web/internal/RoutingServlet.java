package io.belfry.web.internal;

import java.time.Duration;
import javax.servlet.GenericServlet;
import javax.servlet.ServletRequest;
import javax.servlet.ServletResponse;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

/** Makes each request an {@link AsyncExchange}, and so must be registered as asynchronous. */
public abstract class RoutingServlet extends GenericServlet {
    /** Runs on the container's thread, and must not block. What it throws becomes the answer. */
    protected abstract void route(HttpServletRequest request, AsyncExchange exchange);

    @Override
    public final void service(ServletRequest plainRequest, ServletResponse response) {
        HttpServletRequest request = (HttpServletRequest) plainRequest;
        AsyncExchange exchange = new AsyncExchange(request, (HttpServletResponse) response, Duration.ZERO, 0);
        exchange.attempt(() -> route(request, exchange));
    }
}
