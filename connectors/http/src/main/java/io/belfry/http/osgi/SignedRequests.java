package io.belfry.http.osgi;

import io.belfry.http.AwsServlet;
import java.io.IOException;
import javax.servlet.Filter;
import javax.servlet.FilterChain;
import javax.servlet.ServletException;
import javax.servlet.ServletRequest;
import javax.servlet.ServletResponse;
import javax.servlet.http.HttpServletRequest;

/**
 * Brings signed AWS requests to Belfry's servlet where another has their path, as an application at {@code /*} or a
 * servlet with a bucket's name does. Every other request passes untouched.
 */
record SignedRequests(AwsServlet servlet) implements Filter {

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (request instanceof HttpServletRequest http && request.isAsyncSupported() && AwsServlet.claims(http)) {
            servlet.service(request, response);
        } else {
            chain.doFilter(request, response);
        }
    }
}
