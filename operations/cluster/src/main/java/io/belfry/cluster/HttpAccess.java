package io.belfry.cluster;

import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * How clients reach one node over HTTP.
 *
 * @param keyId names an access key with all rights, for AWS clients
 * @param user a Karaf login with all roles, for the routes under {@code /belfry/}
 */
public record HttpAccess(URI endpoint, String region, String keyId, String secret, String user, String password) {
    static final String STATUS_PAGE = "/belfry/status";

    /** Where a browser finds the status page. */
    public URI statusPage() {
        return endpoint.resolve(STATUS_PAGE);
    }

    /** The variables that AWS clients read. No value needs quotes in a shell. */
    public Map<String, String> awsEnvironment() {
        Map<String, String> variables = new LinkedHashMap<>();
        variables.put("AWS_ENDPOINT_URL", endpoint.toString());
        variables.put("AWS_ACCESS_KEY_ID", keyId);
        variables.put("AWS_SECRET_ACCESS_KEY", secret);
        variables.put("AWS_REGION", region);
        // The only one that boto3 reads.
        variables.put("AWS_DEFAULT_REGION", region);
        return variables;
    }

    @Override
    public String toString() {
        return endpoint.toString();
    }
}
