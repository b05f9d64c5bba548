package clusterlabel;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.opensearch.OpenSearchSecurityException;
import org.opensearch.common.util.concurrent.ThreadContext;
import org.opensearch.core.common.io.stream.NamedWriteableRegistry;
import org.opensearch.core.rest.RestStatus;
import org.opensearch.plugins.ActionPlugin;
import org.opensearch.plugins.NetworkPlugin;
import org.opensearch.plugins.Plugin;
import org.opensearch.rest.RestChannel;
import org.opensearch.rest.RestHandler;
import org.opensearch.rest.RestHeaderDefinition;
import org.opensearch.rest.RestRequest;
import org.opensearch.transport.TransportInterceptor;
import org.opensearch.transport.TransportRequest;
import org.opensearch.transport.TransportRequestHandler;
import org.opensearch.transport.client.node.NodeClient;

/** Refuses HTTP requests without the key, and everything that comes over the transport port. */
public class Lock extends Plugin implements ActionPlugin, NetworkPlugin {
    private static final String REASON =
        "The local node is locked. Send its key as the password: `cluster-label engine key` prints it.";
    private final byte[] digest = HexFormat.of().parseHex(System.getProperty("cluster_label.key_sha256"));

    @Override
    public UnaryOperator<RestHandler> getRestHandlerWrapper(
        ThreadContext context, Set<RestHeaderDefinition> headers
    ) {
        return handler -> new RestHandler.Wrapper(handler) {
            @Override
            public void handleRequest(RestRequest request, RestChannel channel, NodeClient client)
                throws Exception {
                if (!holdsKey(request.header("Authorization"))) {
                    throw new OpenSearchSecurityException(REASON, RestStatus.UNAUTHORIZED);
                }
                super.handleRequest(request, channel, client);
            }
        };
    }

    /** "ApiKey KEY", "Bearer KEY", or Basic with any user and the key as the password. */
    private boolean holdsKey(String header) throws NoSuchAlgorithmException {
        String[] parts = header == null ? new String[0] : header.trim().split(" +");
        if (parts.length != 2) {
            return false;
        }
        String key = parts[1];
        if (parts[0].equalsIgnoreCase("Basic")) {
            try {
                key = new String(Base64.getDecoder().decode(key), UTF_8);
            } catch (IllegalArgumentException notBase64) {
                return false;
            }
            key = key.substring(key.indexOf(':') + 1);
        }
        return MessageDigest.isEqual(digest, MessageDigest.getInstance("SHA-256").digest(key.getBytes(UTF_8)));
    }

    /** A single node sends its requests to itself directly, so they have no remote address. */
    @Override
    public List<TransportInterceptor> getTransportInterceptors(
        NamedWriteableRegistry registry, ThreadContext context
    ) {
        return List.of(new TransportInterceptor() {
            @Override
            public <T extends TransportRequest> TransportRequestHandler<T> interceptHandler(
                String action, String executor, boolean force, TransportRequestHandler<T> handler
            ) {
                return (request, channel, task) -> {
                    if (request.remoteAddress() != null) {
                        throw new OpenSearchSecurityException(REASON, RestStatus.UNAUTHORIZED);
                    }
                    handler.messageReceived(request, channel, task);
                };
            }
        });
    }
}
