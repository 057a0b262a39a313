def departments(request):
    return {}
