package org.nexq.internal.log;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.util.ContextInitializer;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import ch.qos.logback.core.joran.spi.JoranException;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/** Logback without its search for a configuration, which is most of its start. {@code jvm.options} names this class. */
public final class LogbackProvider implements SLF4JServiceProvider {
    private final LoggerContext logback = new LoggerContext();
    private final IMarkerFactory markers = new BasicMarkerFactory();
    private final MDCAdapter diagnosticContext = new LogbackMDCAdapter();

    @Override
    public void initialize() {
        logback.setMDCAdapter(diagnosticContext);
        if (System.getProperty(LogbackDefaults.OWN_FILE) == null) {
            LogbackDefaults.apply(logback);
        } else {
            try {
                new ContextInitializer(logback).autoConfig();
            } catch (JoranException e) {
                throw new IllegalStateException("Cannot read Logback's configuration", e);
            }
        }
        logback.start();
    }

    @Override
    public ILoggerFactory getLoggerFactory() {
        return logback;
    }

    @Override
    public IMarkerFactory getMarkerFactory() {
        return markers;
    }

    @Override
    public MDCAdapter getMDCAdapter() {
        return diagnosticContext;
    }

    @Override
    public String getRequestedApiVersion() {
        return "2.0.99";
    }
}
