package org.nexq.api;

/**
 * The entry point of a plugin jar, named in {@code META-INF/services/org.nexq.api.Plugin}. It needs a public
 * constructor without parameters.
 *
 * <pre>{@code
 * public final class GreeterPlugin implements Plugin {
 *     public String name() { return "greeter"; }
 *     public void setup(Setup setup) { setup.serve(new Greeter()); }
 * }
 * }</pre>
 */
public interface Plugin {
    /** Returns the name by which the config knows this plugin: lower-case letters, digits and hyphens. */
    String name();

    /**
     * Declares what the plugin does. This runs in every worker of every pool, and in {@code nexq check}, so it should
     * only declare: open files and start threads in {@link Setup#onStart}.
     *
     * @throws SetupException to refuse to start, with a sentence for the operator
     */
    void setup(Setup setup) throws Exception;
}
