package org.nexq.internal.front.dispatch;

import org.nexq.internal.control.Registration;

/** A method that a pool serves. Its figures outlive the route, which each reload replaces. */
record Route(Registration.Method method, Target target, MethodFigures figures) {}
